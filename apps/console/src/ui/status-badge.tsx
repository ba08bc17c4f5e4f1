import { Badge, type BadgeProps } from '@mantine/core';

/** A narrow table would cut a plain badge's text short. */
export function StatusBadge(props: BadgeProps) {
  return <Badge miw="max-content" {...props} />;
}
