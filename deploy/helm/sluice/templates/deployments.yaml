{{- range $app := list "api" "gateway" "worker" }}
{{- $context := dict "root" $ "app" $app }}
{{- $own := index $.Values $app }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "sluice.metadata" $context | nindent 2 }}
spec:
  {{- if not ($own.autoscaling).enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "sluice.selector" $context | nindent 6 }}
  template:
    {{- include "sluice.pod" $context | nindent 4 }}
{{- end }}
