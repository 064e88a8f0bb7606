import { basename, dirname, resolve, sep } from 'node:path';
import type { InputFile } from '../../ingest/observe.ts';
import { isS3, openStore } from '../../store/open-store.ts';
import type { Store } from '../../store/store.ts';
import { compareText } from '../../text/phrases.ts';
import { HEAD_KEY } from '../head.ts';

/** One version of one input file. Inputs are only ever read. */
export interface Input {
  /** Its absolute path or `s3://` address. */
  name: string;
  bytes: number;
  version: string;
  modifiedMs: number;
}

/** What Spark, Hadoop, Windows and unfinished downloads leave beside the data. */
const NOT_DATA = /(^|\/)(\.[^/]*|_SUCCESS|_(common_)?metadata|_temporary|Thumbs\.db|desktop\.ini)(\/|$)|_\$folder\$$/;

/** The files at or under the addresses, by name, leaving out the `except` addresses and any hoptrace store. */
export async function listInputs(addresses: readonly string[], except: readonly string[] = []): Promise<Input[]> {
  const found = (await Promise.all(addresses.map(listAddress))).flat();
  const stores = found.filter(({ name }) => basename(name) === HEAD_KEY).map(({ name }) => dirname(name));
  const excluded = [...except, ...stores].map(absolute);
  const wanted = found.filter(({ name }) => !excluded.some((folder) => isWithin(name, folder)));
  return [...new Map(wanted.map((input) => [input.name, input])).values()].sort((a, b) => compareText(a.name, b.name));
}

/** Makes an input readable on this machine, downloading it into `folder` if need be. */
export async function fetchInput({ name, modifiedMs }: Input, folder: string): Promise<InputFile> {
  const { store, key } = await locate(name);
  return { name, modifiedMs, path: await store.localFile(key, folder) };
}

/** The address in full, with no trailing separator. */
export function absolute(address: string): string {
  return isS3(address) ? address.replace(/\/+$/, '') : resolve(address);
}

/** Both addresses must be absolute. */
export function isWithin(address: string, folder: string): boolean {
  return address === folder || address.startsWith(folder + (isS3(folder) ? '/' : sep));
}

async function listAddress(address: string): Promise<Input[]> {
  const { store, key } = await locate(absolute(address));
  const file = key ? await store.stat(key) : undefined;
  const prefix = key && `${key}/`;
  const objects = file ? [file] : (await store.list(prefix)).filter((o) => !NOT_DATA.test(o.key.slice(prefix.length)));
  return objects.map(({ key, ...rest }) => ({ name: store.address(key), ...rest }));
}

async function locate(address: string): Promise<{ store: Store; key: string }> {
  if (!isS3(address)) return { store: await openStore(dirname(address)), key: basename(address) };
  const [bucket, ...key] = address.slice('s3://'.length).split('/');
  return { store: await openStore(`s3://${bucket}`), key: key.join('/') };
}
