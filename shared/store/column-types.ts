import * as z from 'zod';

/** The spelling of each column type in one SQL dialect. */
export interface Dialect {
  text: string;
  integer: string;
  real: string;
  boolean: string;
  list(item: string): string;
  map(value: string): string;
  struct(fields: [name: string, type: string][]): string;
}

/** The column type that holds a schema's values, so that a table's shape is declared once. */
export function columnType(schema: z.core.$ZodType, dialect: Dialect): string {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return columnType(schema.unwrap(), dialect);
  if (schema instanceof z.ZodString || schema instanceof z.ZodEnum) return dialect.text;
  if (schema instanceof z.ZodNumber) return schema.format?.includes('int') ? dialect.integer : dialect.real;
  if (schema instanceof z.ZodBoolean) return dialect.boolean;
  if (schema instanceof z.ZodArray) return dialect.list(columnType(schema.element, dialect));
  if (schema instanceof z.ZodRecord) return dialect.map(columnType(schema.valueType, dialect));
  if (schema instanceof z.ZodObject) return dialect.struct(columnTypes(schema, dialect));
  throw new TypeError(`No column type holds a ${schema._zod.def.type}`);
}

export function columnTypes(schema: z.ZodObject, dialect: Dialect): [name: string, type: string][] {
  return Object.entries(schema.shape).map(([name, field]) => [name, columnType(field, dialect)]);
}
