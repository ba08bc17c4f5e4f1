import { useSearchParams } from 'react-router';

/** State that lives in the query string, so that a link shows the same thing. The default is left out of it. */
export function useUrlState(name: string, initial = ''): [string, (value: string | null) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: string | null) => {
    // The query is read from the address itself, so that two changes in one event both stay.
    const next = new URLSearchParams(location.search);
    if (value && value !== initial) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  };
  return [params.get(name) ?? initial, set];
}
