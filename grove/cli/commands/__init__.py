"""Each module here adds its commands to `grove.cli.common.app`. Keep their imports light."""
