apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "controller.fullname" . }}-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        {{- include "controller.selectorLabels" . | nindent 8 }}
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ .Values.image }}
          args: [migrate]
