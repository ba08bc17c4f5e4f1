import { type Frame, framesIn, isEventStream, requestsIn } from './frames.ts';
import { LinkFailure, networkFailure, unanswered } from './link-failure.ts';

/** Yields the frames that come back for `sent`, and throws `LinkFailure` if they leave a request unanswered. */
export async function* answersIn(response: Response, sent: Frame, url: URL): AsyncGenerator<Frame> {
  let owed = requestsIn(sent).length;
  try {
    for await (const frame of framesIn(response)) {
      const responses = frame.messages.filter((message) => message.kind === 'response');
      // A client could not tell which of its requests an error without an id is about.
      const stray = responses.find(({ id }) => id === null)?.reply.error;
      if (stray) throw new LinkFailure(stray);
      owed -= responses.length;
      yield frame;
    }
  } catch (error) {
    if (error instanceof LinkFailure) throw error;
    if (owed > 0) throw networkFailure(url, error);
  }
  if (owed > 0) throw unanswered(url, isEventStream(response));
}
