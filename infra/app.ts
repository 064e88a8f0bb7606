import { App, Duration, Stack } from 'aws-cdk-lib';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Architecture } from 'aws-cdk-lib/aws-lambda';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { ScheduleExpression } from 'aws-cdk-lib/aws-scheduler';
import { z } from 'zod';
import { loadConfig } from '../shared/pipeline/config-file.ts';
import { Hoptrace } from './index.ts';

/** The ready app's settings: the `hoptrace` key of cdk.json's context. */
const settingsSchema = z
  .strictObject({
    stackName: z.string(),
    logBucket: z.string(),
    logBucketKeyArn: z.string(),
    logPrefix: z.string(),
    firstDay: z.string(),
    configFile: z.string(),
    shadow: z.boolean(),
    email: z.email(),
    keyArn: z.string(),
    schedule: z.string().regex(/^(cron|rate)\(.+\)$/, 'Give cron(...) or rate(...)'),
    uploadIntervalMinutes: z.number().positive(),
    memoryMb: z.number(),
    concurrency: z.number(),
    architecture: z.enum(['x86_64', 'arm64']),
  })
  .partial();

const app = new App();
const context = app.node.tryGetContext('hoptrace') ?? {};
// `--context` gives text where cdk.json gives an object.
const { data: settings, error } = settingsSchema.safeParse(typeof context === 'string' ? JSON.parse(context) : context);
if (!settings) {
  console.error(`The hoptrace settings in cdk.json are not valid.\n${z.prettifyError(error)}`);
  process.exit(2);
}

const { logBucket, logBucketKeyArn, keyArn, schedule, uploadIntervalMinutes: minutes } = settings;
const stack = new Stack(app, settings.stackName ?? 'Hoptrace');
const logKey = logBucketKeyArn ? Key.fromKeyArn(stack, 'LogBucketKey', logBucketKeyArn) : undefined;

// The id `Default` keeps the construct's name out of the outputs' names.
new Hoptrace(stack, 'Default', {
  ...settings,
  config: await loadConfig(settings.configFile),
  logBucket: logBucket
    ? Bucket.fromBucketAttributes(stack, 'LogBucket', { bucketName: logBucket, encryptionKey: logKey })
    : undefined,
  encryptionKey: keyArn ? Key.fromKeyArn(stack, 'Key', keyArn) : undefined,
  schedule: schedule ? ScheduleExpression.expression(schedule) : undefined,
  uploadInterval: minutes ? Duration.seconds(Math.ceil(60 * minutes)) : undefined,
  architecture: settings.architecture === 'arm64' ? Architecture.ARM_64 : undefined,
});
