import { useEffect, useRef } from "preact/hooks";

/** While it is running, calls `tick` for each frame of the screen with the seconds since the last. */
export function useTicks(isRunning: boolean, tick: (seconds: number) => void): void {
  const latest = useRef(tick);
  latest.current = tick;
  useEffect(() => {
    if (!isRunning) return;
    let former: number | undefined;
    const step = (now: number): void => {
      request = requestAnimationFrame(step);
      latest.current(Math.min(0.25, (now - (former ?? now)) / 1000));
      former = now;
    };
    let request = requestAnimationFrame(step);
    return () => cancelAnimationFrame(request);
  }, [isRunning]);
}
