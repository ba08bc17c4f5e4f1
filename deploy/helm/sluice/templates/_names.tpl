{{/* Short enough for a StatefulSet's name, which may have 52 characters, to end in "-bridge". */}}
{{- define "sluice.name" -}}
{{- ternary .Release.Name (printf "%s-sluice" .Release.Name) (contains "sluice" .Release.Name) | trunc 45 | trimSuffix "-" -}}
{{- end }}

{{- define "sluice.release" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* This and the rest take (dict "root" $ "app" NAME). */}}
{{- define "sluice.selector" -}}
{{ include "sluice.release" .root }}
app.kubernetes.io/component: {{ .app }}
{{- end }}

{{- define "sluice.labels" -}}
{{ include "sluice.selector" . }}
app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{- define "sluice.metadata" -}}
name: {{ include "sluice.name" .root }}-{{ .app }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "sluice.labels" . | nindent 2 }}
{{- end }}
