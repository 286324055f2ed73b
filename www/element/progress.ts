// The progress bar, and the `load` and `progress` events.
import type { Stage } from './stage.ts';

export function progress(stage: Stage): void {
  const { shell } = stage;
  // The bar follows a new world until it settles. Chunks that stream in during a flight would make it flicker.
  let shown = true;

  stage.on('reload', () => {
    shown = true;
    shell.setProgress(0);
  });
  stage.on<number>('progress', (share) => {
    if (shown && !stage.source.busy) shell.setProgress(share);
    stage.emit('progress', { progress: share });
  });
  const finish = () => {
    if (stage.source.busy) return;
    shown = false;
    shell.setProgress(1);
  };
  stage.on('settled', finish);
  stage.on('viewchange', () => shell.state === 'drawn' && finish());
  stage.on('idle', () => (shell.outcomes.faults.has('world') || stage.isSettled()) && finish());

  stage.on('load', () => {
    if (shell.state === 'drawn') return;
    shell.setState('drawn');
    stage.emit('load');
    shell.outcomes.check();
  });
}
