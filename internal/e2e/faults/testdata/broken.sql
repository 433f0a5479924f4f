-- What must not be at any moment, not even between a fault and the next run.
SELECT 'two open versions', MIN(No) FROM T2.Customer WHERE _ValidTill IS NULL GROUP BY No HAVING COUNT(*) > 1
UNION ALL
SELECT 'two open versions', MIN(No) FROM L2.Sale WHERE _ValidTill IS NULL GROUP BY No HAVING COUNT(*) > 1
UNION ALL
SELECT 'contact without flag is not loaded', s.No FROM L2.Contact_Current AS s
WHERE s._ToLoad = 0 AND NOT EXISTS (SELECT 1 FROM dbo.Contact AS t WHERE t.No = s.No AND t.Name = s.Name)
UNION ALL
SELECT 'contact without flag is not deleted', s.No FROM L2.Contact AS s JOIN dbo.Contact AS t ON t.No = s.No
WHERE s._ValidTill IS NULL AND s._IsDeleted = 1 AND s._ToLoad = 0
UNION ALL
SELECT 'sale without flag is not loaded', s.No FROM L2.Sale_Current AS s
WHERE s._ToLoad = 0 AND NOT EXISTS (
    SELECT 1 FROM L2.Sale_Loaded AS m JOIN dbo.Sale AS t ON t.Id = m.Id WHERE m.No = s.No AND t.Buyer = s.Buyer AND t.Amount = s.Amount)
UNION ALL
SELECT 'periods of the dimension overlap', a.No FROM dbo.Dim AS a
JOIN dbo.Dim AS b ON b.No = a.No AND b.Id <> a.Id AND b.Since >= a.Since AND (a.Until IS NULL OR b.Since < a.Until)
WHERE b.Until IS NULL OR b.Until > b.Since -- the row of a withdrawn version has an empty period until the facts have left it
UNION ALL
SELECT 'visit below the watermark is not stored', v.No FROM dbo.Visit AS v
WHERE v.Version <= (SELECT MAX(CAST(Watermark AS int)) FROM etl.Delivery WHERE TableName = N'source.Visit' AND State = 'processed')
    AND NOT EXISTS (SELECT 1 FROM T2.Visit_Current AS s WHERE s.No = v.No AND s.Version = v.Version)
UNION ALL
SELECT 'sale belongs to no key', t.Id FROM dbo.Sale AS t WHERE NOT EXISTS (SELECT 1 FROM L2.Sale_Loaded AS m WHERE m.Id = t.Id);
