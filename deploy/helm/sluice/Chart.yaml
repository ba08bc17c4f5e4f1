apiVersion: v2
name: sluice
description: One governed MCP endpoint in front of all of an organisation's MCP servers.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
