# An example. Make the token with `grove token create prometheus --access read`.
rule_files: [alerts.yml]
scrape_configs:
  - job_name: grove
    scrape_interval: 60s
    scrape_timeout: 30s
    authorization:
      credentials_file: /etc/prometheus/grove.token
    static_configs:
      - targets: ["127.0.0.1:7341"]
