import { ActionIcon, Box, Code, CopyButton } from '@mantine/core';
import { Check, Copy } from 'lucide-react';

export function CodeBlock({ label, children }: { label: string; children: string }) {
  return (
    <Box pos="relative" miw={0}>
      <Code
        block
        pr={44}
        mah={420}
        tabIndex={0}
        role="group"
        aria-label={label}
        style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
      >
        {children}
      </Code>
      <CopyButton value={children}>
        {({ copied, copy }) => (
          <ActionIcon
            variant="default"
            pos="absolute"
            top={5}
            right={5}
            onClick={copy}
            aria-label={`${copied ? 'Copied' : 'Copy'}: ${label}`}
          >
            {copied ? <Check size={14} /> : <Copy size={14} />}
          </ActionIcon>
        )}
      </CopyButton>
    </Box>
  );
}
