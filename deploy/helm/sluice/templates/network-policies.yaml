{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- range $app := list "api" "gateway" "worker" "bridge" }}
{{- $context := dict "root" $ "app" $app }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "sluice.metadata" $context | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "sluice.selector" $context | nindent 6 }}
  policyTypes: [Ingress{{ if eq $app "bridge" }}, Egress{{ end }}]
  ingress:
    {{- if has $app (list "api" "gateway") }}
    - ports: [{ port: http }]
      {{- with $policy.clients }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- else if eq $app "bridge" }}
    - ports: [{ port: http }]
      from:
        - podSelector:
            matchLabels:
              {{- include "sluice.release" $ | nindent 14 }}
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [api, gateway, worker] }
    {{- end }}
    {{- if and $policy.monitoring (ne $app "bridge") }}
    - ports: [{ port: http }]
      from:
        {{- toYaml $policy.monitoring | nindent 8 }}
    {{- end }}
  {{- if eq $app "bridge" }}
  # Sluice's own egress rules don't bind a command, so this is what keeps one from the database and the cluster.
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
    {{- with $policy.bridgeEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
