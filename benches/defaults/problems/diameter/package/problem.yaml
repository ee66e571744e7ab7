problem_format_version: 2025-09
name: Diameter
uuid: 6b1f0c52-8d3e-4a77-9c14-2f5e7a90d3b8
limits:
  time_limit: 2
