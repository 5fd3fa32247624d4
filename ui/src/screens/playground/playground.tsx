import { type ReactNode, useState } from 'react';
import { useQuery } from '../../api/hooks.js';
import { withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Button, Choice, Form, textIn } from '../../parts/controls.js';
import { Screen } from '../../parts/layout.js';
import { Empty } from '../../parts/states.js';
import { href, useRoute } from '../../route.js';
import { Objective } from './objective.js';
import { Picker } from './picker.js';

const PlaygroundChoices = graphql(`query PlaygroundChoices { profiles { id } sources { origin } }`);

const MODES = [
  { value: 'pick', label: 'Click values' },
  { value: 'objective', label: 'Give an objective' },
];
const SUGGESTIONS = 3;

/** People leave out the scheme, and a local server has no certificate. */
function addressOf(text: string): string {
  const given = text.trim();
  if (/^[a-z]+:\/\//i.test(given)) return given;
  return `${/^(localhost|[\d.]+)([:/]|$)/.test(given) ? 'http' : 'https'}://${given}`;
}

export function Playground(): ReactNode {
  const { parameters } = useRoute();
  const { profiles = [], sources = [] } = useQuery(PlaygroundChoices, {}).data ?? {};
  const [mode, setMode] = useState('pick');
  // A link from anywhere can fill the address in, and only a person's press makes the gateway fetch it.
  const [opened, setOpened] = useState<{ url: string; profile?: string; at: number }>();
  const given = parameters.get('url') ?? '';
  const [address, setAddress] = useState(given);

  function open(url: string, profile?: string): void {
    setAddress(url);
    setOpened({ url, profile, at: Date.now() });
    history.replaceState(null, '', href(['playground'], { url }));
  }

  const target = (
    <>
      <input
        className="grow"
        aria-label="Address"
        placeholder="https://shop.example/products/kite"
        inputMode="url"
        spellCheck={false}
        required
        value={address}
        onChange={(event) => setAddress(event.target.value)}
      />
      {profiles.length > 0 && (
        <select name="profile" aria-label="Profile">
          <option value="">No profile</option>
          {profiles.map(({ id }) => (
            <option key={id}>{id}</option>
          ))}
        </select>
      )}
    </>
  );

  return (
    <Screen
      title="Playground"
      about="Show the values of one page, and get a typed source for all the pages like it."
      actions={<Choice label="Way" value={mode} options={MODES} onChange={setMode} />}
    >
      {mode === 'objective' && <Objective url={addressOf(address)} target={target} />}
      <div className="stack" hidden={mode !== 'pick'}>
        <Form
          className="row address"
          onSend={(values) => open(addressOf(address), textIn(values, 'profile') || undefined)}
        >
          {mode === 'pick' && target}
          <Button type="submit" kind={opened ? undefined : 'primary'}>
            Open
          </Button>
        </Form>
        {opened ? (
          <Picker key={opened.at} url={opened.url} profile={opened.profile} />
        ) : (
          <Empty icon="pointer" title="Open a page to begin">
            <p>
              Click the values that you want, check them on similar pages, and take the source.ts. You write no
              selectors.
            </p>
            <div className="row">
              {[...new Set(sources.map(({ origin }) => origin))].slice(0, SUGGESTIONS).map((origin) => (
                <Button key={origin} icon="globe" onClick={() => open(origin)}>
                  {withoutScheme(origin)}
                </Button>
              ))}
            </div>
          </Empty>
        )}
      </div>
    </Screen>
  );
}
