"""Operations on jobs and runs: pricing, queuing, following and spending."""
