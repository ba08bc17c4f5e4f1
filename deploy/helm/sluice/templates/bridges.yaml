{{- $context := dict "root" . "app" "bridge" -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "sluice.metadata" $context | nindent 2 }}
spec:
  serviceName: {{ include "sluice.name" . }}-bridge
  replicas: {{ .Values.bridge.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "sluice.selector" $context | nindent 6 }}
  template:
    {{- include "sluice.pod" $context | nindent 4 }}
