import { SNSClient, SubscribeCommand } from '@aws-sdk/client-sns';
import {
  CreateQueueCommand,
  DeleteMessageCommand,
  GetQueueUrlCommand,
  ReceiveMessageCommand,
  SQSClient,
} from '@aws-sdk/client-sqs';
import type { Json } from '../../infra/support/template.ts';

/** Takes every message from a queue, given its name, URL or ARN. */
export async function drain(queue: string): Promise<string[]> {
  const sqs = new SQSClient({ useQueueUrlAsEndpoint: false });
  const { QueueUrl } = await sqs.send(new GetQueueUrlCommand({ QueueName: queue.split(/[:/]/).at(-1) }));
  const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }));
  for (const { ReceiptHandle } of Messages) await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
  sqs.destroy();
  return Messages.length === 0 ? [] : [...Messages.map(({ Body = '' }) => Body), ...(await drain(queue))];
}

/** Subscribes a queue to a topic. The result takes what has come since it was last called. */
export async function subscribe(TopicArn: string): Promise<() => Promise<Json[]>> {
  await new SQSClient().send(new CreateQueueCommand({ QueueName: 'pager' }));
  const Endpoint = 'arn:aws:sqs:us-east-1:123456789012:pager';
  await new SNSClient().send(new SubscribeCommand({ TopicArn, Protocol: 'sqs', Endpoint }));
  return async () => (await drain(Endpoint)).map((body) => JSON.parse(JSON.parse(body).Message));
}
