import { MultiSelect, Select, SimpleGrid } from '@mantine/core';
import { useNames } from '../../api/use-names.ts';
import { useUrlState } from '../../ui/use-url-state.ts';

export interface Viewpoint {
  principal: string;
  scopes?: string[];
  endpoint?: string;
}

/** Reads what `ViewpointPicker` has put in the address. There is no viewpoint until a principal is chosen. */
export function useViewpoint(): Viewpoint | undefined {
  const [principal] = useUrlState('principal');
  const [scopes] = useUrlState('scopes');
  const [endpoint] = useUrlState('endpoint');
  return principal
    ? { principal, scopes: scopes ? scopes.split(',') : undefined, endpoint: endpoint || undefined }
    : undefined;
}

export function ViewpointPicker() {
  const [principal, setPrincipal] = useUrlState('principal');
  const [scopes, setScopes] = useUrlState('scopes');
  const [endpoint, setEndpoint] = useUrlState('endpoint');
  return (
    <SimpleGrid cols={{ base: 1, sm: 3 }}>
      <Select
        label="Principal"
        placeholder="Choose one"
        searchable
        limit={50}
        allowDeselect={false}
        data={useNames('principals')}
        value={principal || null}
        onChange={setPrincipal}
      />
      <MultiSelect
        label="Key's scopes"
        placeholder={scopes ? undefined : 'Not narrowed'}
        data={useNames('scopes')}
        value={scopes ? scopes.split(',') : []}
        onChange={(names) => setScopes(names.join(','))}
      />
      <Select
        label="Endpoint"
        allowDeselect={false}
        data={[{ value: '', label: 'All tools' }, ...useNames('endpoints')]}
        value={endpoint}
        onChange={setEndpoint}
      />
    </SimpleGrid>
  );
}
