import type { RequestListener } from 'node:http';
import { failureToError, OTHER_RELEASE, UpstreamFailure } from '@sluice/mcp-client';
import { encodeResponse } from '@sluice/protocol';

const JSON_TYPE = { 'content-type': 'application/json' };

/** What the bridge answers in plain HTTP, and so to anyone. */
export const httpRoutes: RequestListener = ({ method, url }, response) => {
  switch (`${method} ${url}`) {
    case 'GET /healthz':
    case 'GET /readyz':
      response.writeHead(200, JSON_TYPE).end('{"status":"ok"}');
      break;
    case 'POST /mcp': {
      // A gateway that knows no links posts its calls here, and must be able to say why they did not run.
      const error = failureToError(new UpstreamFailure('unreachable', OTHER_RELEASE, false));
      response.writeHead(400, JSON_TYPE).end(encodeResponse(null, { error }));
      break;
    }
    default:
      response.writeHead(404).end();
  }
};
