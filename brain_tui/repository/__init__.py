"""What a folder and git say of a repository. Nothing here changes one."""
