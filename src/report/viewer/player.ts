import { useEffect, useState } from 'preact/hooks';
import { MP3_DELAY_S } from '../media-format.ts';

/** The page's one audio element, on the recording's time line. */
export class Player {
  readonly element = Object.assign(document.createElement('audio'), { controls: true });
  private url: string | undefined;

  get timeS(): number {
    return Math.max(0, this.element.currentTime - MP3_DELAY_S);
  }

  load(url: string | undefined): void {
    if (url === this.url) return;
    this.url = url;
    if (url) this.element.src = url;
    else this.element.pause();
  }

  seek(timeS: number): void {
    this.element.currentTime = Math.max(0, timeS) + MP3_DELAY_S;
  }

  play(): void {
    // Rejected when another call is loaded before this one has started, which needs no handling.
    if (this.url) this.element.play().catch(() => {});
  }

  toggle(): void {
    if (this.element.paused) this.play();
    else this.element.pause();
  }
}

/** The playhead's time, updated on every screen frame in which it has moved. */
export function usePlayheadS(player: Player): number {
  const [timeS, setTimeS] = useState(0);
  useEffect(() => {
    let frame = 0;
    const follow = (): void => {
      setTimeS(player.timeS);
      frame = requestAnimationFrame(follow);
    };
    follow();
    return () => cancelAnimationFrame(frame);
  }, [player]);
  return timeS;
}
