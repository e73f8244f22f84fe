apiVersion: v2
name: gpukit
description: Shares NVIDIA GPUs among pods under quota, and monitors GPUs
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
