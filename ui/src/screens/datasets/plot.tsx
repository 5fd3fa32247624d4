import { type PointerEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { moment } from '../../format.js';

/** From `at` on, until the next. With no value, the row was gone or had none. */
export interface Point {
  at: number;
  value?: number;
  /** As the site gave it, so that 41.90 keeps its zero. */
  text: string;
  unit?: string;
}

interface PlotProps {
  name: string;
  /** Oldest first, and at least one with a value. */
  points: Point[];
  /** When the last value was last confirmed. */
  until: number;
}

const HEIGHT = 240;
const MARGIN = { top: 12, right: 12, bottom: 26 };
const DAY_MS = 86_400_000;
const DIGIT_PIXELS = 7;
const TIME_PIXELS = 170;

const numberText = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 15 });
const valueText = ({ value, text, unit = '' }: Point): string =>
  value === undefined ? 'no value' : `${text} ${unit}`.trim();

/** Round numbers that enclose the values. */
function ticksFor(low: number, high: number): number[] {
  const room = high > low ? 0 : Math.abs(low) / 10 || 1;
  const rough = (high - low + 2 * room) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor((low - room) / step), Math.ceil((high + room) / step)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function timeText(time: number, span: number): string {
  const day = { month: 'short', day: 'numeric' } as const;
  if (span > 7 * DAY_MS) return new Date(time).toLocaleDateString([], { ...day, year: 'numeric' });
  return new Date(time).toLocaleString(
    [],
    span > 600_000 ? { ...day, hour: 'numeric', minute: 'numeric' } : { timeStyle: 'medium' },
  );
}

/** A value holds until a sync sees another, so the line goes in steps. */
export function Plot({ name, points, until }: PlotProps): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(600);
  const [pointed, setPointed] = useState<number>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 600));
    observer.observe(frame.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  const values = points.flatMap(({ value }) => value ?? []);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const textOf = (value: number): string | undefined => points.find((each) => each.value === value)?.text;
  const ticks = ticksFor(low, high);
  const [bottom = 0, top = 1] = [ticks[0], ticks.at(-1)];
  const last = points.at(-1) as Point;
  const [start, end] = [points[0]?.at ?? 0, Math.max(last.at, until)];
  const left = 16 + DIGIT_PIXELS * Math.max(...ticks.map((tick) => numberText(tick).length));
  const x = (time: number): number =>
    left + (end > start ? (time - start) / (end - start) : 0) * (width - left - MARGIN.right);
  const y = (value: number): number =>
    MARGIN.top + ((top - value) / (top - bottom)) * (HEIGHT - MARGIN.top - MARGIN.bottom);

  const path = points.map(({ at, value }, index) => {
    if (value === undefined) return '';
    const joint = points[index - 1]?.value === undefined ? `M${x(at)} ${y(value)}` : `V${y(value)}`;
    return `${joint}H${x(points[index + 1]?.at ?? end)}`;
  });
  const spans =
    end - start < 1000
      ? 0
      : Math.max(1, Math.min(Math.floor((width - left) / TIME_PIXELS), Math.floor((end - start) / 1000)));
  const times = Array.from({ length: spans + 1 }, (_, index) => start + (index * (end - start)) / (spans || 1));
  const shown = points[pointed ?? -1] ?? last;
  function point({ clientX, currentTarget }: PointerEvent): void {
    const across = clientX - currentTarget.getBoundingClientRect().left;
    setPointed(
      Math.max(
        0,
        points.findLastIndex(({ at }) => x(at) <= across + 4),
      ),
    );
  }

  return (
    <figure className="plot" ref={frame}>
      <figcaption>
        <strong>{valueText(shown)}</strong> <span className="muted">from {moment(shown.at)}</span>
        <span className="muted range">
          Lowest {textOf(low)}, highest {textOf(high)}
        </span>
      </figcaption>
      <svg
        width={width}
        height={HEIGHT}
        role="img"
        aria-label={`${name} over time: ${points.slice(-20).map(valueText).join(', then ')}`}
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1={left} x2={width - MARGIN.right} y1={y(tick)} y2={y(tick)} />
            <text x={left - 10} y={y(tick) + 4} textAnchor="end">
              {numberText(tick)}
            </text>
          </g>
        ))}
        {times.map((time, index) => (
          <text
            key={time}
            x={x(time)}
            y={HEIGHT - 4}
            textAnchor={!index ? 'start' : index === spans ? 'end' : 'middle'}
          >
            {timeText(time, end - start)}
          </text>
        ))}
        <path d={path.join('')} />
        {points.map(
          (each, index) =>
            each.value !== undefined && (
              <circle key={index} cx={x(each.at)} cy={y(each.value)} r={each === shown ? 5 : 3} />
            ),
        )}
      </svg>
    </figure>
  );
}
