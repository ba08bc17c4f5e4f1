{{- range $app := list "api" "gateway" "bridge" }}
{{- $context := dict "root" $ "app" $app }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "sluice.metadata" $context | nindent 2 }}
spec:
  {{- if eq $app "bridge" }}
  clusterIP: None
  # No other bridge can stand in, so a name that resolves late only makes an outage longer.
  publishNotReadyAddresses: true
  {{- end }}
  selector:
    {{- include "sluice.selector" $context | nindent 4 }}
  ports:
    - { name: http, port: 7420, targetPort: http }
{{- end }}
