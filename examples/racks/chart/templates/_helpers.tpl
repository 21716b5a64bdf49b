{{- define "controller.name" -}}
{{ .Values.nameOverride | default .Chart.Name }}
{{- end }}

{{- define "controller.fullname" -}}
{{ .Values.fullnameOverride | default (printf "%s-%s" .Release.Name (include "controller.name" .)) }}
{{- end }}

{{- define "controller.selectorLabels" -}}
app.kubernetes.io/name: {{ include "controller.name" . }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}
