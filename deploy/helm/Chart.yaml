apiVersion: v2
name: rollwright
description: A game engine API for Backgammon and Tandem, with AI players
type: application
version: 0.3.0
kubeVersion: ">=1.27.0-0"
