import { Grid } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { useUrlState } from '../../ui/use-url-state.ts';
import { PlaygroundPage } from '../playground-page.tsx';
import { CallForm } from './call-form.tsx';
import { type MyList, useDefinition, useMyList } from './my-tools.ts';
import { ToolPicker } from './tool-picker.tsx';

export default function CallPage() {
  const { tenant } = useTenant();
  const [name] = useUrlState('tool');
  return (
    <PlaygroundPage tab="call">
      <Loaded query={useMyList()}>
        {(list) => (
          <Grid key={tenant}>
            <Grid.Col span={{ base: 12, md: 4 }} miw={0}>
              <ToolPicker list={list} />
            </Grid.Col>
            <Grid.Col span={{ base: 12, md: 8 }} miw={0}>
              {name ? (
                <Chosen key={name} list={list} name={name} />
              ) : (
                <Empty title="Choose a tool">
                  Calls are real. They are made as you, pass the same gates as any client's, and are recorded.
                </Empty>
              )}
            </Grid.Col>
          </Grid>
        )}
      </Loaded>
    </PlaygroundPage>
  );
}

function Chosen({ list, name }: { list: MyList; name: string }) {
  return (
    <Loaded query={useDefinition(list, name)}>
      {(tool) =>
        tool ? (
          <CallForm tool={tool} />
        ) : (
          <Empty title={`You have no tool called ${name}`}>It may not exist, or none of your roles grants it.</Empty>
        )
      }
    </Loaded>
  );
}
