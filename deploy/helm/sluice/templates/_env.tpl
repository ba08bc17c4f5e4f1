{{- define "sluice.secret" -}}
- name: {{ .key }}
  valueFrom:
    secretKeyRef:
      name: {{ .root.Values.existingSecret | quote }}
      key: {{ .key }}
      optional: {{ .optional | default false }}
{{- end }}

{{/* Each by its pod's own name: a session lives in one bridge, so nothing may balance among them. */}}
{{- define "sluice.bridgeUrls" -}}
{{- $service := printf "%s-bridge" (include "sluice.name" .) -}}
{{- range $at := until (int .Values.bridge.replicas) -}}
{{ if $at }},{{ end }}http://{{ $service }}-{{ $at }}.{{ $service }}.{{ $.Release.Namespace }}.svc:7420
{{- end -}}
{{- end }}

{{- define "sluice.env" -}}
{{- $values := .root.Values -}}
- name: SLUICE_LOG_LEVEL
  value: {{ $values.logLevel }}
- name: SLUICE_COMMANDS
  value: {{ ternary "on" "off" $values.commands | quote }}
{{ include "sluice.secret" (dict "root" .root "key" "SLUICE_BRIDGE_KEY") }}
{{- /* A bridge runs commands, so it gets neither the database's address nor the master key. */}}
{{- if ne .app "bridge" }}
{{ include "sluice.secret" (dict "root" .root "key" "DATABASE_URL") }}
{{ include "sluice.secret" (dict "root" .root "key" "REDIS_URL") }}
{{ include "sluice.secret" (dict "root" .root "key" "SLUICE_MASTER_KEY") }}
{{ include "sluice.secret" (dict "root" .root "key" "SLUICE_PREVIOUS_MASTER_KEY" "optional" true) }}
- name: SLUICE_PUBLIC_URL
  value: {{ $values.publicUrl | quote }}
- name: SLUICE_BRIDGE_URL
  value: {{ include "sluice.bridgeUrls" .root | quote }}
- name: SLUICE_EGRESS_ALLOW
  value: {{ join "," $values.egressAllow | quote }}
{{- end }}
{{- if has .app (list "api" "gateway") }}
- name: SLUICE_TRUSTED_PROXIES
  value: {{ join "," $values.trustedProxies | quote }}
- name: SLUICE_DRAIN_DELAY_SECONDS
  value: {{ $values.drainDelaySeconds | quote }}
{{- end }}
{{- if eq .app "api" }}
{{ include "sluice.secret" (dict "root" .root "key" "SLUICE_OPERATOR_TOKENS") }}
{{- end }}
{{- end }}
