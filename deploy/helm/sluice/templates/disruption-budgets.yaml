{{- if .Values.podDisruptionBudget.enabled }}
{{- range $app := list "api" "gateway" "worker" "bridge" }}
{{- $context := dict "root" $ "app" $app }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "sluice.metadata" $context | nindent 2 }}
spec:
  maxUnavailable: {{ $.Values.podDisruptionBudget.maxUnavailable }}
  # While the database is away no pod is ready, and that must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "sluice.selector" $context | nindent 6 }}
{{- end }}
{{- end }}
