import { createLeases } from '../../store/leases.js';
import { shared } from './deps.js';

/** The runs that this gateway has accepted or is running. */
export const leasesOf = shared(({ store, clock, report }) => createLeases(store.records, clock, report));
