"""Operations on assets: importing, finding, labelling, converting and exporting."""
