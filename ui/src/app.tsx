import { Component, type ReactNode, useEffect, useRef } from 'react';
import { followActivity, useActivity } from './api/activity.js';
import { useLive } from './api/hooks.js';
import { graphql } from './generated/gql.js';
import logo from './logo.svg';
import { Icon, type IconName } from './parts/icon.js';
import { Screen } from './parts/layout.js';
import { Notice } from './parts/states.js';
import { ThemeChoice } from './parts/theme.js';
import { graphiqlHref, href, useRoute } from './route.js';
import { DatasetScreen } from './screens/datasets/dataset.js';
import { Datasets } from './screens/datasets/datasets.js';
import { Playground } from './screens/playground/playground.js';
import { Profiles } from './screens/profiles/profiles.js';
import { Queries } from './screens/queries.js';
import { Review } from './screens/review/review.js';
import { RunScreen } from './screens/runs/run.js';
import { Runs } from './screens/runs/runs.js';
import { SourceScreen } from './screens/sources/source.js';
import { Sources } from './screens/sources/sources.js';

const WaitingRuns = graphql(`query WaitingRuns { runs(status: WAITING, first: 99) { nodes { id } } }`);
const WaitingReviews = graphql(
  `query WaitingReviews { revisions(status: PROPOSED) { id } adapters { approved } doubts { id } }`,
);

const SCREENS: { name: string; title: string; icon: IconName; show(id?: string): ReactNode }[] = [
  { name: 'sources', title: 'Sources', icon: 'sources', show: (id) => (id ? <SourceScreen name={id} /> : <Sources />) },
  { name: 'playground', title: 'Playground', icon: 'pointer', show: () => <Playground /> },
  {
    name: 'datasets',
    title: 'Datasets',
    icon: 'dataset',
    show: (id) => (id ? <DatasetScreen name={id} /> : <Datasets />),
  },
  { name: 'runs', title: 'Runs', icon: 'runs', show: (id) => (id ? <RunScreen id={id} /> : <Runs />) },
  { name: 'review', title: 'Review', icon: 'review', show: () => <Review /> },
  { name: 'queries', title: 'Saved queries', icon: 'saved', show: (id) => <Queries name={id} /> },
  { name: 'profiles', title: 'Profiles', icon: 'profile', show: () => <Profiles /> },
];

export function App(): ReactNode {
  const [name = 'sources', id] = useRoute().path;
  const place = `${name}/${id}`;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(place);
  useEffect(followActivity, []);
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <div className="shell">
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Sidebar current={name} />
      <main ref={main} tabIndex={-1}>
        <Fuse key={place}>{SCREENS.find((screen) => screen.name === name)?.show(id) ?? <NoScreen />}</Fuse>
      </main>
    </div>
  );
}

function Sidebar({ current }: { current: string }): ReactNode {
  const { isOffline } = useActivity();
  const reviews = useLive(WaitingReviews, {}).data;
  const waiting: Record<string, number | undefined> = {
    runs: useLive(WaitingRuns, {}).data?.runs.nodes.length,
    review:
      reviews &&
      reviews.revisions.length + reviews.doubts.length + reviews.adapters.filter(({ approved }) => !approved).length,
  };
  return (
    <header className="sidebar">
      <a className="brand" href={href([])}>
        <img src={logo} alt="" />
        Sitegraph
      </a>
      <nav>
        {SCREENS.map(({ name, title, icon }) => (
          <a key={name} href={href([name])} aria-current={name === current ? 'page' : undefined}>
            <Icon name={icon} />
            {title}
            {Boolean(waiting[name]) && (
              <span className="count">
                {waiting[name]} <span className="unseen">waiting for you</span>
              </span>
            )}
          </a>
        ))}
        <a href={graphiqlHref()} target="_blank" rel="noreferrer">
          <Icon name="code" />
          GraphiQL
          <Icon name="external" />
        </a>
      </nav>
      <div className="sidebar-foot">
        <span className={`connection ${isOffline ? 'bad' : 'good'}`} role="status">
          {isOffline ? 'Offline' : 'Live'}
        </span>
        <ThemeChoice />
      </div>
    </header>
  );
}

function NoScreen(): ReactNode {
  return (
    <Screen title="No such page">
      <a href={href([])}>Go to the sources</a>
    </Screen>
  );
}

/** Keeps a fault in one screen from blanking the whole console. */
class Fuse extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <Notice trouble={{ message: `This screen could not be shown: ${error.message}` }} />
    ) : (
      this.props.children
    );
  }
}
