import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Span } from '../../core/spans.ts';

/** Closer than this, a waveform has no more to show. */
const SHORTEST_VIEW_S = 1;
const WHEEL_PX_PER_DOUBLING = 200;

/** How a call's time lies on the screen. */
export interface Scale {
  pxPerS: number;
  /** What is in sight. */
  view: Span;
}

export interface Zoom extends Scale {
  scroller: RefObject<HTMLDivElement | null>;
  factor: number;
  mostFactor: number;
  /** Keeps the given time where it is on the screen, or brings it to the middle if it is out of sight. */
  zoomBy(ratio: number, aroundS: number): void;
  bringIntoView(timeS: number): void;
  timeAt(clientX: number): number;
}

/** The tracks are as wide as the zoom makes them, so the browser's own scrolling and swiping move along them. */
export function useZoom(durationS: number): Zoom {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ factor, leftPx }, setPosition] = useState({ factor: 1, leftPx: 0 });
  const [widthPx, setWidthPx] = useState(1);
  const mostFactor = Math.max(1, durationS / SHORTEST_VIEW_S);
  const pxPerS = (widthPx * factor) / durationS;
  const view = { start_s: leftPx / pxPerS, end_s: (leftPx + widthPx) / pxPerS };

  const moveTo = (nextFactor: number, wantedPx: number): void =>
    setPosition({ factor: nextFactor, leftPx: Math.max(0, Math.min(widthPx * (nextFactor - 1), wantedPx)) });
  const isInView = (timeS: number): boolean => timeS >= view.start_s && timeS <= view.end_s;
  const timeAt = (clientX: number): number =>
    (clientX - scroller.current!.getBoundingClientRect().left + leftPx) / pxPerS;
  const zoomBy = (ratio: number, aroundS: number): void => {
    const next = Math.max(1, Math.min(mostFactor, factor * ratio));
    const screenPx = isInView(aroundS) ? aroundS * pxPerS - leftPx : widthPx / 2;
    moveTo(next, (aroundS * pxPerS * next) / factor - screenPx);
  };

  useLayoutEffect(() => {
    const element = scroller.current!;
    const measure = (): void => setWidthPx(element.clientWidth || 1);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current!;
    if (Math.abs(element.scrollLeft - leftPx) >= 1) element.scrollLeft = leftPx;
  }, [leftPx]);

  useLayoutEffect(() => {
    const element = scroller.current!;
    element.onscroll = () => setPosition((position) => ({ ...position, leftPx: element.scrollLeft }));
    // A pinch on a touchpad comes as the wheel with Ctrl.
    element.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomBy(2 ** (-event.deltaY / WHEEL_PX_PER_DOUBLING), timeAt(event.clientX));
    };
  });

  const bringIntoView = (timeS: number): void => {
    if (!isInView(timeS)) moveTo(factor, timeS * pxPerS - widthPx / 10);
  };
  return { scroller, factor, mostFactor, pxPerS, view, zoomBy, bringIntoView, timeAt };
}
