import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { type Body, type Condition, type Store, type StoredObject, WriteConflict } from './store.ts';

type Target = Partial<Record<'Bucket' | 'Key' | 'Prefix', string>>;

interface Listing {
  objects: StoredObject[];
  folders: string[];
}

/** The requests that this process has made, in S3's two price classes. A listing is priced as a write. */
export const s3Requests = { reads: 0, writes: 0 };

const GRANT = 'Check that the credentials are current, and may use it.';
const REMEDIES = new Map([
  ['NoSuchBucket', "Check the bucket's name."],
  ['CredentialsProviderError', 'Sign in to AWS, or set AWS_PROFILE.'],
]);

let sharedClient: S3Client | undefined;

export class S3Store implements Store {
  readonly #client: S3Client;
  readonly #bucket: string;
  readonly #prefix: string;

  constructor(address: string) {
    const [bucket, ...folders] = address.slice('s3://'.length).replace(/\/+$/, '').split('/');
    this.#bucket = bucket;
    this.#prefix = folders.map((folder) => `${folder}/`).join('');
    sharedClient ??= meteredClient();
    this.#client = sharedClient;
  }

  address(key: string): string {
    return `s3://${this.#bucket}/${this.#prefix}${key}`;
  }

  async list(prefix: string): Promise<StoredObject[]> {
    return (await this.#list(prefix)).objects;
  }

  /** What lies directly under a prefix. Each folder is a prefix that ends in `/`. */
  listLevel(prefix: string): Promise<Listing> {
    return this.#list(prefix, '/');
  }

  async stat(key: string): Promise<StoredObject | undefined> {
    const head = await unlessMissing(this.#client.send(new HeadObjectCommand(this.#object(key))));
    return head && describe(key, head.ContentLength, head.ETag, head.LastModified);
  }

  async read(key: string): Promise<{ bytes: Uint8Array; version: string } | undefined> {
    const found = await unlessMissing(this.#client.send(new GetObjectCommand(this.#object(key))));
    return found?.Body && { bytes: await found.Body.transformToByteArray(), version: found.ETag ?? '' };
  }

  async localFile(key: string, folder: string): Promise<string> {
    // A key may hold `..` or be too long for a file's name, so it is not used as one.
    const path = join(folder, randomUUID());
    const { Body } = await this.#client.send(new GetObjectCommand(this.#object(key)));
    await pipeline(Body as Readable, createWriteStream(path));
    return path;
  }

  async write(key: string, body: Body, condition?: Condition): Promise<string> {
    // The SDK cannot retry a stream, so files go up from memory.
    const Body = typeof body === 'object' && 'file' in body ? await readFile(body.file) : body;
    const guard = condition && (condition.version ? { IfMatch: condition.version } : { IfNoneMatch: '*' });
    try {
      return (await this.#client.send(new PutObjectCommand({ ...this.#object(key), Body, ...guard }))).ETag ?? '';
    } catch (error) {
      throw condition && hasStatus(error, 404, 409, 412) ? new WriteConflict(this.address(key)) : error;
    }
  }

  async remove(key: string): Promise<void> {
    await this.#client.send(new DeleteObjectCommand(this.#object(key)));
  }

  async #list(prefix: string, Delimiter?: string): Promise<Listing> {
    const listing: Listing = { objects: [], folders: [] };
    const request = { Bucket: this.#bucket, Prefix: this.#prefix + prefix, Delimiter };
    for await (const page of paginateListObjectsV2({ client: this.#client }, request)) {
      for (const { Prefix = '' } of page.CommonPrefixes ?? []) listing.folders.push(Prefix.slice(this.#prefix.length));
      for (const { Key = '', Size, ETag, LastModified } of page.Contents ?? []) {
        // The console makes an empty object to stand for each folder.
        if (Key.endsWith('/')) continue;
        listing.objects.push(describe(Key.slice(this.#prefix.length), Size, ETag, LastModified));
      }
    }
    return listing;
  }

  #object(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + key };
  }
}

function meteredClient(): S3Client {
  // Without a timeout, one stalled connection would hold a worker until Lambda ends it.
  const requestHandler = { connectionTimeout: 30_000, socketTimeout: 120_000 };
  const client = new S3Client({ followRegionRedirects: true, requestHandler });
  client.middlewareStack.add((next, { commandName = '' }) => (args) => {
    if (/^(Get|Head)/.test(commandName)) s3Requests.reads++;
    if (/^(Put|List)/.test(commandName)) s3Requests.writes++;
    return next(args).catch((error: Error) => Promise.reject(naming(error, args.input as Target)));
  });
  return client;
}

/** The SDK's messages say neither where nor what to do. The error keeps its class, by which callers tell it. */
function naming(error: Error, { Bucket, Key, Prefix }: Target): Error {
  const cause = hasStatus(error, 403) ? `access was refused (${error.name}). ${GRANT}` : error.message || error.name;
  error.message = [`s3://${Bucket}/${Key ?? Prefix ?? ''}: ${cause}`, REMEDIES.get(error.name)]
    .filter(Boolean)
    .join('. ');
  return error;
}

function describe(key: string, bytes = 0, version = '', modified = new Date(0)): StoredObject {
  // A listing may give milliseconds where a HEAD gives seconds.
  return { key, bytes, version, modifiedMs: Math.floor(modified.getTime() / 1000) * 1000 };
}

async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return (
    error instanceof S3ServiceException &&
    error.name !== 'NoSuchBucket' &&
    statuses.includes(error.$metadata.httpStatusCode ?? 0)
  );
}
