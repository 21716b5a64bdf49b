apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ include "controller.fullname" . }}-agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ include "controller.name" . }}-agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {{ include "controller.name" . }}-agent
    spec:
      containers:
        - name: agent
          image: {{ .Values.image }}
          args: [agent]
