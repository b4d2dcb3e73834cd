"""Operations on models: finding them, choosing the local ones and keeping drafts of their inputs."""
