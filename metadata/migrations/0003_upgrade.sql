-- Migration 0003_upgrade, written by etlgen. deploy.sql runs it, once. It is checksummed: do not edit it.
--
-- T1.Customer_Rejected: record the states
-- T1.OrderLine_Rejected: record the states
-- L2.Contact: record the loaded columns
-- L2.Contact_Loaded: record the columns of the fingerprint
-- L2.Sale: record the loaded columns
-- DV.Sat_CustomerCredit: fill the new columns from T2.Customer [rewrite]
-- DV.Sat_CustomerDetails: fill the new columns from T2.Customer [rewrite]
-- DV.Sat_OrderLine: fill the new columns from T2.OrderLine [rewrite]

-- DV.Sat_CustomerCredit: fill the new columns from T2.Customer [rewrite]
-- Each row gets the values of its own time, so that none looks changed for them. The row of a delete has the last ones.
UPDATE t
SET [Limit] = COALESCE(t.[Limit], s.[Limit]),
    [Active] = COALESCE(t.[Active], s.[Active])
FROM [T2].[Customer] AS s
CROSS APPLY (SELECT s.[_KeyHash] AS [KeyHash]) AS k
JOIN [DV].[Sat_CustomerCredit] AS t ON t.[_KeyHash] = k.[KeyHash] AND t.[_LoadDate] IN (s.[_ValidFrom], s.[_ValidTill])
WHERE s.[_IsDeleted] = 0 AND (t.[Limit] IS NULL AND s.[Limit] IS NOT NULL OR t.[Active] IS NULL AND s.[Active] IS NOT NULL)
    AND (t.[_IsDeleted] = 0 AND t.[_LoadDate] = s.[_ValidFrom] OR t.[_IsDeleted] = 1 AND t.[_LoadDate] = s.[_ValidTill]);

UPDATE t
SET [_HashDiff] = h.[HashDiff]
FROM [DV].[Sat_CustomerCredit] AS t
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256', CONCAT(
    N'active=' + CAST(t.[Active] AS nvarchar(41)) + N';',
    N'limit='
        + CASE WHEN t.[Limit] = ROUND(t.[Limit], 0, 1) THEN CAST(FLOOR(t.[Limit]) AS nvarchar(41)) ELSE TRIM(N'0' FROM CAST(t.[Limit] AS nvarchar(41))) END
        + N';')) AS binary(32)) AS [HashDiff]) AS h
WHERE t.[_HashDiff] <> h.[HashDiff];
GO

-- DV.Sat_CustomerDetails: fill the new columns from T2.Customer [rewrite]
-- Each row gets the values of its own time, so that none looks changed for them. The row of a delete has the last ones.
UPDATE t
SET [Name] = COALESCE(t.[Name], s.[Name]),
    [Salutation] = COALESCE(t.[Salutation], s.[Salutation]),
    [Country] = COALESCE(t.[Country], s.[Country]),
    [Phone] = COALESCE(t.[Phone], s.[Phone]),
    [Since] = COALESCE(t.[Since], s.[Since])
FROM [T2].[Customer] AS s
CROSS APPLY (SELECT s.[_KeyHash] AS [KeyHash]) AS k
JOIN [DV].[Sat_CustomerDetails] AS t ON t.[_KeyHash] = k.[KeyHash] AND t.[_LoadDate] IN (s.[_ValidFrom], s.[_ValidTill])
WHERE s.[_IsDeleted] = 0
    AND (t.[Name] IS NULL AND s.[Name] IS NOT NULL OR t.[Salutation] IS NULL AND s.[Salutation] IS NOT NULL OR t.[Country] IS NULL AND s.[Country] IS NOT NULL
        OR t.[Phone] IS NULL AND s.[Phone] IS NOT NULL OR t.[Since] IS NULL AND s.[Since] IS NOT NULL)
    AND (t.[_IsDeleted] = 0 AND t.[_LoadDate] = s.[_ValidFrom] OR t.[_IsDeleted] = 1 AND t.[_LoadDate] = s.[_ValidTill]);

UPDATE t
SET [_HashDiff] = h.[HashDiff]
FROM [DV].[Sat_CustomerDetails] AS t
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256', CONCAT(
    N'country=' + CAST(DATALENGTH(t.[Country]) AS nvarchar(10)) + N':' + t.[Country] + N';',
    N'name=' + CAST(DATALENGTH(t.[Name]) AS nvarchar(10)) + N':' + t.[Name] + N';',
    N'phone=' + CAST(DATALENGTH(t.[Phone]) AS nvarchar(10)) + N':' + t.[Phone] + N';',
    N'salutation=' + CAST(DATALENGTH(t.[Salutation]) AS nvarchar(10)) + N':' + t.[Salutation] + N';',
    N'since=' + CAST(t.[Since] AS nvarchar(41)) + N';')) AS binary(32)) AS [HashDiff]) AS h
WHERE t.[_HashDiff] <> h.[HashDiff];
GO

-- DV.Sat_OrderLine: fill the new columns from T2.OrderLine [rewrite]
-- Each row gets the values of its own time, so that none looks changed for them. The row of a delete has the last ones.
UPDATE t
SET [Quantity] = COALESCE(t.[Quantity], s.[Quantity]),
    [Price] = COALESCE(t.[Price], s.[Price])
FROM [T2].[OrderLine] AS s
CROSS APPLY (SELECT
    CAST(HASHBYTES('SHA2_256', CAST(s.[OrderNo] AS nvarchar(41)) + N';') AS binary(32)) AS [Hub1],
    CAST(HASHBYTES('SHA2_256',
        CAST(DATALENGTH(s.[Product]) AS nvarchar(10)) + N':' + LOWER(s.[Product] COLLATE Latin1_General_CI_AS) COLLATE Latin1_General_100_BIN2
            + N';') AS binary(32)) AS [Hub2]) AS r
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256',
    CASE WHEN CONVERT(varchar(4), 0x41, 1) = '0x41' THEN CONVERT(nvarchar(max), r.[Hub1], 1) ELSE TRY_CAST(r.[Hub1] AS nvarchar(max)) END + N';'
        + CASE WHEN CONVERT(varchar(4), 0x41, 1) = '0x41' THEN CONVERT(nvarchar(max), r.[Hub2], 1) ELSE TRY_CAST(r.[Hub2] AS nvarchar(max)) END
        + N';') AS binary(32)) AS [KeyHash]) AS k
JOIN [DV].[Sat_OrderLine] AS t ON t.[_KeyHash] = k.[KeyHash] AND t.[_LoadDate] IN (s.[_ValidFrom], s.[_ValidTill])
WHERE s.[_IsDeleted] = 0 AND (t.[Quantity] IS NULL AND s.[Quantity] IS NOT NULL OR t.[Price] IS NULL AND s.[Price] IS NOT NULL)
    AND (t.[_IsDeleted] = 0 AND t.[_LoadDate] = s.[_ValidFrom] OR t.[_IsDeleted] = 1 AND t.[_LoadDate] = s.[_ValidTill]);

UPDATE t
SET [_HashDiff] = h.[HashDiff]
FROM [DV].[Sat_OrderLine] AS t
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256', CONCAT(
    N'price='
        + CASE WHEN t.[Price] = ROUND(t.[Price], 0, 1) THEN CAST(FLOOR(t.[Price]) AS nvarchar(41)) ELSE TRIM(N'0' FROM CAST(t.[Price] AS nvarchar(41))) END
        + N';',
    N'quantity=' + CAST(t.[Quantity] AS nvarchar(41)) + N';')) AS binary(32)) AS [HashDiff]) AS h
WHERE t.[_HashDiff] <> h.[HashDiff];
GO
