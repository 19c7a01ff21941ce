/** The knock of a piece on the board, synthesised so that it needs no recording. */

/** @type {AudioContext | undefined} */
let audio;

/** @param {boolean} isCapture */
export function knock(isCapture) {
  // Before the first gesture the browser would hold the sound back and play it late.
  if (!navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  const [start, end] = [audio.currentTime, audio.currentTime + 0.07];
  const tone = new OscillatorNode(audio, { type: "triangle" });
  const volume = new GainNode(audio);
  tone.frequency.setValueAtTime(isCapture ? 620 : 380, start).exponentialRampToValueAtTime(110, end);
  volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(end);
}
