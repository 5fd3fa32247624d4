import type { ArgumentRef } from '@pothos/core';
import type { Failure } from '../contracts/failure.js';
import type { Money } from '../contracts/field.js';
import { type Cost, Policy } from '../contracts/run.js';
import { TIERS } from '../contracts/tier.js';
import { type Builder, declared, objectType, type Types } from './builder.js';

export const TierType = declared((builder) =>
  builder.enumType('Tier', { description: 'In order of cost.', values: TIERS }),
);

export const PolicyType = declared((builder) =>
  builder.inputType('Policy', {
    description: 'What the caller will accept and pay, for all that is selected under one root field.',
    fields: (t) => {
      const about = (name: keyof Policy): { description?: string } => ({ description: Policy.shape[name].description });
      return {
        maxAgeSeconds: t.int(about('maxAgeSeconds')),
        staleIfError: t.boolean(about('staleIfError')),
        maxTier: t.field({ type: TierType(builder), ...about('maxTier') }),
        maxFetches: t.int(about('maxFetches')),
        maxSteps: t.int(about('maxSteps')),
        maxTokens: t.int(about('maxTokens')),
        maxMs: t.int(about('maxMs')),
        minConfidence: t.float(about('minConfidence')),
        tag: t.id(about('tag')),
      };
    },
  }),
);

type Arg<Value> = ArgumentRef<Types, Value | null | undefined>;

/** The arguments of every root field that opens a branch. */
export function scopeArgs(builder: Builder): { profile: Arg<string>; policy: Arg<object> } {
  return builder.args((arg) => ({
    profile: arg.id({ description: 'The identity to read as.' }),
    policy: arg.field({ type: PolicyType(builder) }),
  }));
}

export const MoneyType = objectType<Money>('Money', 'A price.', (t) => ({
  amount: t.exposeString('amount', { nullable: false, description: 'An exact decimal.' }),
  currency: t.exposeString('currency', {
    description: 'An ISO 4217 code; null unless the page or the source settles it.',
  }),
  symbol: t.exposeString('symbol', { description: 'As the page writes it.' }),
}));

export const FailureType = objectType<Failure>('Failure', 'Why we could not tell.', (t) => ({
  code: t.exposeString('code', { nullable: false }),
  message: t.exposeString('message', { nullable: false }),
  field: t.exposeString('field'),
  hint: t.exposeString('hint', { description: 'The next step.' }),
  doubt: t.exposeID('doubt', { description: 'The doubt whose answer would settle it.' }),
}));

export const CostType = objectType<Cost>('Cost', 'What an answer took.', (t) => ({
  fetches: t.exposeInt('fetches', { nullable: false }),
  browserPages: t.exposeInt('browserPages', { nullable: false }),
  modelCalls: t.exposeInt('modelCalls', { nullable: false }),
  modelTokens: t.exposeInt('modelTokens', { nullable: false }),
}));

export interface PageInfo {
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  startCursor(): string | undefined;
  endCursor(): string | undefined;
}

export const PageInfoType = objectType<PageInfo>('PageInfo', 'Where a page of a connection lies.', (t) => ({
  hasNextPage: t.exposeBoolean('hasNextPage', { nullable: false }),
  hasPreviousPage: t.exposeBoolean('hasPreviousPage', { nullable: false }),
  startCursor: t.string({ resolve: (page) => page.startCursor() }),
  endCursor: t.string({ resolve: (page) => page.endCursor() }),
}));
