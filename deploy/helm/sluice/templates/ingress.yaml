{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.publicUrl).hostname -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "sluice.metadata" (dict "root" . "app" "ingress") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - hosts: [{{ $host | quote }}]
      secretName: {{ . | quote }}
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          {{- range $path, $app := dict "/" "api" "/mcp" "gateway" "/metrics" "closed" }}
          - path: {{ $path }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "sluice.name" $ }}-{{ $app }}
                port: { name: http }
          {{- end }}
---
# An Ingress has no way to refuse a path but to send it to a Service without pods.
apiVersion: v1
kind: Service
metadata:
  {{- include "sluice.metadata" (dict "root" . "app" "closed") | nindent 2 }}
spec:
  ports:
    - { name: http, port: 7420 }
{{- end }}
