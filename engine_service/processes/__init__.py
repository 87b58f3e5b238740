"""What every process of ours needs: logs, traces, and children that are kept running."""
