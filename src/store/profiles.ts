import type { Locks } from '../contracts/coordination.js';
import type { Profiles } from '../contracts/profile.js';
import type { Records } from '../contracts/store.js';
import type { ProfileStore } from './profile-store.js';
import { createRedactor } from './redactor.js';
import { createVault, type VaultSettings } from './vault.js';

export interface ProfileSettings extends VaultSettings {
  /** Lets processes take turns with a cookie that the site rotates. Without it they do so only within each process. */
  locks?: Locks;
}

/** The cookie rules and their list of public suffixes are loaded when a profile is first used. */
export function createProfiles(records: Records, settings: ProfileSettings): Profiles {
  const redactor = createRedactor();
  const vault = createVault(settings);
  let loading: Promise<ProfileStore> | undefined;

  function store(): Promise<ProfileStore> {
    loading ??= import('./profile-store.js').then(({ createProfileStore }) =>
      createProfileStore({ records, vault, redactor, locks: settings.locks }),
    );
    return loading;
  }

  return {
    vault,
    redact: redactor.redact,
    open: async (id, origin) => (await store()).open(id, origin),
    save: async (input) => (await store()).save(input),
    list: async () => (await store()).list(),
    sites: async (id) => (await store()).sites(id),
    remove: async (id, origin) => (await store()).remove(id, origin),
    logout: async (id, origin) => (await store()).logout(id, origin),
  };
}
