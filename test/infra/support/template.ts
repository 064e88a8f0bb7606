import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// biome-ignore lint/suspicious/noExplicitAny: a template is JSON of many shapes.
export type Json = any;

const PSEUDO: Record<string, string> = {
  'AWS::Partition': 'aws',
  'AWS::Region': 'us-east-1',
  'AWS::AccountId': '123456789012',
};

/** A synthesized template, with each reference replaced by a name. */
export class StackTemplate {
  readonly raw: Json;
  readonly #folder: string;
  readonly #nameOf: (id: string) => string;

  constructor(folder: string, nameOf = (id: string) => id.toLowerCase()) {
    this.raw = JSON.parse(readFileSync(join(folder, 'Hoptrace.template.json'), 'utf8'));
    this.#folder = folder;
    this.#nameOf = nameOf;
  }

  /** The resources of a type, each as its logical id and its resolved properties. */
  all(type: string): Json[] {
    return Object.entries<Json>(this.raw.Resources)
      .filter(([, { Type }]) => Type === `AWS::${type}`)
      .map(([id, { Properties }]) => ({ id, ...this.#resolve(Properties) }));
  }

  get definition(): Json {
    return JSON.parse(this.all('StepFunctions::StateMachine')[0].DefinitionString);
  }

  codeOf(lambda: Json) {
    return join(this.#folder, `asset.${lambda.Code.S3Key.replace('.zip', '')}`);
  }

  statementsOf(lambda: Json): Json[] {
    return this.all('IAM::Policy')
      .filter(({ Roles }) => Roles.some((role: string) => lambda.Role.endsWith(`/${role}`)))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  }

  arnOf(id: string) {
    const name = this.#nameOf(id);
    const [, service, type] = this.raw.Resources[id].Type.toLowerCase().split('::');
    const place = `${PSEUDO['AWS::Region']}:${PSEUDO['AWS::AccountId']}`;
    if (name.startsWith('arn:')) return name;
    if (service === 's3') return `arn:aws:s3:::${name}`;
    if (service === 'iam') return `arn:aws:iam::${PSEUDO['AWS::AccountId']}:role/${name}`;
    if (service === 'stepfunctions') return `arn:aws:states:${place}:stateMachine:${name}`;
    return `arn:aws:${service}:${place}:${['sns', 'sqs'].includes(service) ? '' : `${type}:`}${name}`;
  }

  #resolve(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#resolve(item));
    if (typeof value !== 'object' || value === null) return value;
    if (value.Ref) {
      if (PSEUDO[value.Ref]) return PSEUDO[value.Ref];
      return /Topic$|StateMachine$/.test(this.raw.Resources[value.Ref].Type)
        ? this.arnOf(value.Ref)
        : this.#nameOf(value.Ref);
    }
    if (value['Fn::Join']) return this.#resolve(value['Fn::Join'][1]).join(value['Fn::Join'][0]);
    if (value['Fn::GetAtt']) {
      const [id, attribute] = value['Fn::GetAtt'];
      return attribute === 'Arn' ? this.arnOf(id) : this.arnOf(id).split(':').at(-1);
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#resolve(item)]));
  }
}

/** Every state of a machine, however deeply nested, by name. */
export function statesOf({ States }: Json): [string, Json][] {
  return Object.entries<Json>(States).flatMap(([name, state]): [string, Json][] => [
    [name, state],
    ...[...(state.Branches ?? []), ...(state.ItemProcessor ? [state.ItemProcessor] : [])].flatMap(statesOf),
  ]);
}
