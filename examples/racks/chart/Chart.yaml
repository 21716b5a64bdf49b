apiVersion: v2
name: controller
description: A controller with a hook Job and a node agent, written the way most charts are
version: 0.1.0
