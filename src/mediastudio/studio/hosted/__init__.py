"""Operations on the account at the hosted service, and on what the service holds."""
