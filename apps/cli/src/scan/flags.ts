export interface ScanFlags {
  readonly header?: readonly string[];
  readonly env?: readonly string[];
  readonly isolation?: 'none';
  readonly failOn: 'high' | 'medium' | 'low';
  readonly json?: boolean;
  readonly sarif?: boolean;
  readonly modelUrl?: string;
  readonly model?: string;
}
