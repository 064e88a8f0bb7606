import type { IncomingMessage } from 'node:http';
import type { Json } from '../../infra/support/template.ts';

export interface Call {
  action: string;
  resource: string;
}

const OBJECT_ACTIONS: Record<string, string> = { GET: 'Get', HEAD: 'Get', PUT: 'Put', DELETE: 'Delete' };

/** The permission that a request needs. One that is not understood needs a permission that nobody has. */
export function callOf({ url = '', method = '', headers }: IncomingMessage, body: Buffer): Call {
  const service = /Credential=(?:[^/]+\/){3}([^/]+)/.exec(headers.authorization ?? '')?.[1];
  if (service === 'states') {
    const { stateMachineArn, executionArn } = JSON.parse(String(body));
    const action = `states:${String(headers['x-amz-target']).split('.')[1]}`;
    return { action, resource: stateMachineArn ?? executionArn };
  }
  if (service === 'sns') {
    const form = new URLSearchParams(String(body));
    return { action: `sns:${form.get('Action')}`, resource: String(form.get('TopicArn')) };
  }
  const { pathname, searchParams } = new URL(url, 'http://gateway');
  const resource = `arn:aws:s3:::${decodeURIComponent(pathname.slice(1))}`;
  if (service !== 's3') return { action: `${service}:unknown`, resource };
  if (searchParams.has('list-type')) return { action: 's3:ListBucket', resource: resource.replace(/\/$/, '') };
  const isPlain = [...searchParams.keys()].every((name) => name === 'x-id');
  return { action: isPlain ? `s3:${OBJECT_ACTIONS[method]}Object` : 's3:unknown', resource };
}

/** Only a plain Allow counts, so a condition that this does not evaluate cannot pass for a permission. */
export function allows(statements: Json[], { action, resource }: Call) {
  return statements.some(
    ({ Effect, Action, Resource, Condition }) =>
      Effect === 'Allow' && !Condition && matchesAny(Action, action) && matchesAny(Resource, resource),
  );
}

function matchesAny(patterns: string | string[], text: string) {
  const asRegExp = (pattern: string) => `^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`;
  return [patterns].flat().some((pattern) => new RegExp(asRegExp(pattern)).test(text));
}
