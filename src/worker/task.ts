/** What each function of a worker API gets after its request. */
export interface Task<Event = never> {
  /** Aborted when the page cancels the call. */
  signal: AbortSignal;
  /** Sends plain data to the caller. All events arrive before the result. */
  emit(event: Event): void;
}

/** Long work, as a progress bar shows it. */
export interface Activity {
  activity: string;
  done: number;
  total: number;
}

/** A file that the user dropped or picked, with its path inside the dropped folder. */
export interface PickedFile {
  path: string;
  file: File;
}
