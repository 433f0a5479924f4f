-- Migration 0002_upgrade, written by etlgen. deploy.sql runs it, once. It is checksummed: do not edit it.
--
-- etl.Catalog: add column MaxShrinkPercent decimal(9,6)
-- etl.Catalog: add column TypedTable nvarchar(600)
-- etl.Catalog: add column SkippedTable nvarchar(600)
-- etl.Catalog: add column WatchedColumns nvarchar(max)
-- etl.JobInstance: rename column AllowDeletes to IsAccepted
-- etl.JobInstance: add column IsRetry bit
-- etl.JobInstance: add column IsReload bit
-- etl.Delivery: add column Footer nvarchar(max)
-- etl.Delivery: add column Objection nvarchar(max)
-- etl.TableState: add column ChangedBy bigint
-- etl.TableState: add column RemappedBy bigint
-- etl.TableState: add column LoadedColumns nvarchar(max)
-- etl.TableState: add column FingerprintOf varchar(32)
-- E1.Customer: add column _Corrects bigint
-- T1.Customer: drop column _IsWaiting
-- T1.Customer: add column _IsDeleted bit
-- T1.Customer_Rejected: add column _State varchar(10)
-- T1.Customer_Rejected: add column _ClosedBy bigint
-- T1.Customer_Rejected: add column _DeliveredBy bigint
-- T1.Customer_Rejected: add column _Replaces bigint
-- T1.Customer_Rejected: add column _TextHash binary(32)
-- T1.Customer_Rejected: add column _ReasonChecksum bigint
-- T1.Customer_Rejected: drop index IX_Customer_Rejected_Waiting
-- T1.Customer_Rejected: add index IX_Customer_Rejected_State [rewrite]
-- T1.Customer_Rejected: add index IX_Customer_Rejected_Key [rewrite]
-- E1.OrderLine: add column _Corrects bigint
-- T1.OrderLine: drop column _IsWaiting
-- T1.OrderLine: add column _IsDeleted bit
-- T1.OrderLine_Rejected: add column _State varchar(10)
-- T1.OrderLine_Rejected: add column _ClosedBy bigint
-- T1.OrderLine_Rejected: add column _DeliveredBy bigint
-- T1.OrderLine_Rejected: add column _Replaces bigint
-- T1.OrderLine_Rejected: add column _TextHash binary(32)
-- T1.OrderLine_Rejected: add column _ReasonChecksum bigint
-- T1.OrderLine_Rejected: drop index IX_OrderLine_Rejected_Waiting
-- T1.OrderLine_Rejected: add index IX_OrderLine_Rejected_State [rewrite]
-- T1.OrderLine_Rejected: add index IX_OrderLine_Rejected_Key [rewrite]
-- L2.Contact_Loaded: add column _Fingerprint binary(32)
-- L1.Sale_Input: add column _Corrects bigint
-- L1.Sale: drop column _IsWaiting
-- L1.Sale: add column _IsDeleted bit
-- L1.Sale_Rejected: add column _State varchar(10)
-- L1.Sale_Rejected: add column _ClosedBy bigint
-- L1.Sale_Rejected: add column _DeliveredBy bigint
-- L1.Sale_Rejected: add column _Replaces bigint
-- L1.Sale_Rejected: add column _TextHash binary(32)
-- L1.Sale_Rejected: add column _ReasonChecksum bigint
-- L1.Sale_Rejected: drop index IX_Sale_Rejected_Waiting
-- L1.Sale_Rejected: add index IX_Sale_Rejected_State [rewrite]
-- L1.Sale_Rejected: add index IX_Sale_Rejected_Key [rewrite]
-- etl.HubKeySource: add the table

-- etl.Catalog: add column MaxShrinkPercent decimal(9,6)
-- etl.Catalog: add column TypedTable nvarchar(600)
-- etl.Catalog: add column SkippedTable nvarchar(600)
-- etl.Catalog: add column WatchedColumns nvarchar(max)
ALTER TABLE [etl].[Catalog] ADD [MaxShrinkPercent] decimal(9,6) NULL;
ALTER TABLE [etl].[Catalog] ADD [TypedTable] nvarchar(600) NULL;
ALTER TABLE [etl].[Catalog] ADD [SkippedTable] nvarchar(600) NULL;
ALTER TABLE [etl].[Catalog] ADD [WatchedColumns] nvarchar(max) NULL;
GO

-- etl.JobInstance: rename column AllowDeletes to IsAccepted
-- etl.JobInstance: add column IsRetry bit
-- etl.JobInstance: add column IsReload bit
EXEC sp_rename N'[etl].[JobInstance].[AllowDeletes]', N'IsAccepted', N'COLUMN';
GO

ALTER TABLE [etl].[JobInstance] ADD [IsRetry] bit NOT NULL CONSTRAINT [DF_JobInstance_IsRetry] DEFAULT (0);
ALTER TABLE [etl].[JobInstance] ADD [IsReload] bit NOT NULL CONSTRAINT [DF_JobInstance_IsReload] DEFAULT (0);
GO

-- etl.Delivery: add column Footer nvarchar(max)
-- etl.Delivery: add column Objection nvarchar(max)
ALTER TABLE [etl].[Delivery] ADD [Footer] nvarchar(max) NULL;
ALTER TABLE [etl].[Delivery] ADD [Objection] nvarchar(max) NULL;
GO

-- etl.TableState: add column ChangedBy bigint
-- etl.TableState: add column RemappedBy bigint
-- etl.TableState: add column LoadedColumns nvarchar(max)
-- etl.TableState: add column FingerprintOf varchar(32)
ALTER TABLE [etl].[TableState] ADD [ChangedBy] bigint NULL;
ALTER TABLE [etl].[TableState] ADD [RemappedBy] bigint NULL;
ALTER TABLE [etl].[TableState] ADD [LoadedColumns] nvarchar(max) NULL;
ALTER TABLE [etl].[TableState] ADD [FingerprintOf] varchar(32) NULL;
GO

-- E1.Customer: add column _Corrects bigint
ALTER TABLE [E1].[Customer] ADD [_Corrects] bigint NULL;
GO

-- T1.Customer: drop column _IsWaiting
-- T1.Customer: add column _IsDeleted bit
ALTER TABLE [T1].[Customer] DROP COLUMN [_IsWaiting];
GO

ALTER TABLE [T1].[Customer] ADD [_IsDeleted] bit NULL;
GO

-- T1.Customer_Rejected: add column _State varchar(10)
-- T1.Customer_Rejected: add column _ClosedBy bigint
-- T1.Customer_Rejected: add column _DeliveredBy bigint
-- T1.Customer_Rejected: add column _Replaces bigint
-- T1.Customer_Rejected: add column _TextHash binary(32)
-- T1.Customer_Rejected: add column _ReasonChecksum bigint
-- T1.Customer_Rejected: drop index IX_Customer_Rejected_Waiting
-- T1.Customer_Rejected: add index IX_Customer_Rejected_State [rewrite]
-- T1.Customer_Rejected: add index IX_Customer_Rejected_Key [rewrite]
DROP INDEX [IX_Customer_Rejected_Waiting] ON [T1].[Customer_Rejected];
GO

ALTER TABLE [T1].[Customer_Rejected] ADD [_State] varchar(10) NOT NULL CONSTRAINT [DF_Customer_Rejected__State] DEFAULT ('open');
ALTER TABLE [T1].[Customer_Rejected] ADD [_ClosedBy] bigint NULL;
ALTER TABLE [T1].[Customer_Rejected] ADD [_DeliveredBy] bigint NULL;
ALTER TABLE [T1].[Customer_Rejected] ADD [_Replaces] bigint NULL;
ALTER TABLE [T1].[Customer_Rejected] ADD [_TextHash] binary(32) NULL;
ALTER TABLE [T1].[Customer_Rejected] ADD [_ReasonChecksum] bigint NULL;
GO

CREATE NONCLUSTERED INDEX [IX_Customer_Rejected_State] ON [T1].[Customer_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Customer_Rejected_Key] ON [T1].[Customer_Rejected] ([_KeyHash]);
GO

-- E1.OrderLine: add column _Corrects bigint
ALTER TABLE [E1].[OrderLine] ADD [_Corrects] bigint NULL;
GO

-- T1.OrderLine: drop column _IsWaiting
-- T1.OrderLine: add column _IsDeleted bit
ALTER TABLE [T1].[OrderLine] DROP COLUMN [_IsWaiting];
GO

ALTER TABLE [T1].[OrderLine] ADD [_IsDeleted] bit NULL;
GO

-- T1.OrderLine_Rejected: add column _State varchar(10)
-- T1.OrderLine_Rejected: add column _ClosedBy bigint
-- T1.OrderLine_Rejected: add column _DeliveredBy bigint
-- T1.OrderLine_Rejected: add column _Replaces bigint
-- T1.OrderLine_Rejected: add column _TextHash binary(32)
-- T1.OrderLine_Rejected: add column _ReasonChecksum bigint
-- T1.OrderLine_Rejected: drop index IX_OrderLine_Rejected_Waiting
-- T1.OrderLine_Rejected: add index IX_OrderLine_Rejected_State [rewrite]
-- T1.OrderLine_Rejected: add index IX_OrderLine_Rejected_Key [rewrite]
DROP INDEX [IX_OrderLine_Rejected_Waiting] ON [T1].[OrderLine_Rejected];
GO

ALTER TABLE [T1].[OrderLine_Rejected] ADD [_State] varchar(10) NOT NULL CONSTRAINT [DF_OrderLine_Rejected__State] DEFAULT ('open');
ALTER TABLE [T1].[OrderLine_Rejected] ADD [_ClosedBy] bigint NULL;
ALTER TABLE [T1].[OrderLine_Rejected] ADD [_DeliveredBy] bigint NULL;
ALTER TABLE [T1].[OrderLine_Rejected] ADD [_Replaces] bigint NULL;
ALTER TABLE [T1].[OrderLine_Rejected] ADD [_TextHash] binary(32) NULL;
ALTER TABLE [T1].[OrderLine_Rejected] ADD [_ReasonChecksum] bigint NULL;
GO

CREATE NONCLUSTERED INDEX [IX_OrderLine_Rejected_State] ON [T1].[OrderLine_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_OrderLine_Rejected_Key] ON [T1].[OrderLine_Rejected] ([_KeyHash]);
GO

-- L1.Contact_Input: add column _Corrects bigint
ALTER TABLE [L1].[Contact_Input] ADD [_Corrects] bigint NULL;
GO

-- L1.Contact: drop column _IsWaiting
-- L1.Contact: add column _IsDeleted bit
ALTER TABLE [L1].[Contact] DROP COLUMN [_IsWaiting];
GO

ALTER TABLE [L1].[Contact] ADD [_IsDeleted] bit NULL;
GO

-- L1.Contact_Rejected: add column _State varchar(10)
-- L1.Contact_Rejected: add column _ClosedBy bigint
-- L1.Contact_Rejected: add column _DeliveredBy bigint
-- L1.Contact_Rejected: add column _Replaces bigint
-- L1.Contact_Rejected: add column _TextHash binary(32)
-- L1.Contact_Rejected: add column _ReasonChecksum bigint
-- L1.Contact_Rejected: drop index IX_Contact_Rejected_Waiting
-- L1.Contact_Rejected: add index IX_Contact_Rejected_State [rewrite]
-- L1.Contact_Rejected: add index IX_Contact_Rejected_Key [rewrite]
DROP INDEX [IX_Contact_Rejected_Waiting] ON [L1].[Contact_Rejected];
GO

ALTER TABLE [L1].[Contact_Rejected] ADD [_State] varchar(10) NOT NULL CONSTRAINT [DF_Contact_Rejected__State] DEFAULT ('open');
ALTER TABLE [L1].[Contact_Rejected] ADD [_ClosedBy] bigint NULL;
ALTER TABLE [L1].[Contact_Rejected] ADD [_DeliveredBy] bigint NULL;
ALTER TABLE [L1].[Contact_Rejected] ADD [_Replaces] bigint NULL;
ALTER TABLE [L1].[Contact_Rejected] ADD [_TextHash] binary(32) NULL;
ALTER TABLE [L1].[Contact_Rejected] ADD [_ReasonChecksum] bigint NULL;
GO

CREATE NONCLUSTERED INDEX [IX_Contact_Rejected_State] ON [L1].[Contact_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Contact_Rejected_Key] ON [L1].[Contact_Rejected] ([_KeyHash]);
GO

-- L2.Contact_Loaded: add column _Fingerprint binary(32)
ALTER TABLE [L2].[Contact_Loaded] ADD [_Fingerprint] binary(32) NULL;
GO

-- L1.Sale_Input: add column _Corrects bigint
ALTER TABLE [L1].[Sale_Input] ADD [_Corrects] bigint NULL;
GO

-- L1.Sale: drop column _IsWaiting
-- L1.Sale: add column _IsDeleted bit
ALTER TABLE [L1].[Sale] DROP COLUMN [_IsWaiting];
GO

ALTER TABLE [L1].[Sale] ADD [_IsDeleted] bit NULL;
GO

-- L1.Sale_Rejected: add column _State varchar(10)
-- L1.Sale_Rejected: add column _ClosedBy bigint
-- L1.Sale_Rejected: add column _DeliveredBy bigint
-- L1.Sale_Rejected: add column _Replaces bigint
-- L1.Sale_Rejected: add column _TextHash binary(32)
-- L1.Sale_Rejected: add column _ReasonChecksum bigint
-- L1.Sale_Rejected: drop index IX_Sale_Rejected_Waiting
-- L1.Sale_Rejected: add index IX_Sale_Rejected_State [rewrite]
-- L1.Sale_Rejected: add index IX_Sale_Rejected_Key [rewrite]
DROP INDEX [IX_Sale_Rejected_Waiting] ON [L1].[Sale_Rejected];
GO

ALTER TABLE [L1].[Sale_Rejected] ADD [_State] varchar(10) NOT NULL CONSTRAINT [DF_Sale_Rejected__State] DEFAULT ('open');
ALTER TABLE [L1].[Sale_Rejected] ADD [_ClosedBy] bigint NULL;
ALTER TABLE [L1].[Sale_Rejected] ADD [_DeliveredBy] bigint NULL;
ALTER TABLE [L1].[Sale_Rejected] ADD [_Replaces] bigint NULL;
ALTER TABLE [L1].[Sale_Rejected] ADD [_TextHash] binary(32) NULL;
ALTER TABLE [L1].[Sale_Rejected] ADD [_ReasonChecksum] bigint NULL;
GO

CREATE NONCLUSTERED INDEX [IX_Sale_Rejected_State] ON [L1].[Sale_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Sale_Rejected_Key] ON [L1].[Sale_Rejected] ([_KeyHash]);
GO

-- For etl.ForgetKey: each source whose own key has ever been mapped to a hub.
CREATE TABLE [etl].[HubKeySource] (
    [TableName] nvarchar(150) NOT NULL,
    [SourceName] nvarchar(150) NOT NULL,
    [KeyPrefix] nvarchar(50) NOT NULL,
    CONSTRAINT [PK_HubKeySource] PRIMARY KEY CLUSTERED ([TableName], [SourceName], [KeyPrefix])
);
GO

-- Of the rows that were rejected so far, those stay open that no later delivery has replaced.
UPDATE [T1].[Customer_Rejected] SET [_DeliveredBy] = [_JobInstanceId];

UPDATE r
SET [_State] = CASE WHEN d.[State] IN ('pending', 'refused') AND d.[JobInstanceId] = j.[JobInstanceId] THEN 'checked' ELSE 'discarded' END
FROM [T1].[Customer_Rejected] AS r
JOIN [etl].[JobInstance] AS j ON j.[JobInstanceId] = r.[_JobInstanceId]
LEFT JOIN [etl].[Delivery] AS d ON d.[TableName] = j.[TableName] AND d.[DeliveryId] = j.[DeliveryId]
WHERE r.[_IsWaiting] = 0 AND (j.[Status] = 'refused' OR d.[State] <> 'processed');

UPDATE r
SET [_State] = 'replaced', [_ClosedBy] = h.[_JobInstanceId]
FROM [T1].[Customer_Rejected] AS r
JOIN [T2].[Customer] AS h ON h.[_KeyHash] = r.[_KeyHash] AND h.[_ValidTill] IS NULL
WHERE r.[_State] = 'open' AND r.[_IsWaiting] = 0 AND h.[_JobInstanceId] > r.[_JobInstanceId];

-- The last full delivery was checked by the last job that read rows, up to the one that historized it.
UPDATE [T1].[Customer_Rejected]
SET [_State] = 'repeated'
WHERE [_State] = 'open' AND [_IsWaiting] = 0 AND (
    [_JobInstanceId] < (
        SELECT MAX(c.[JobInstanceId]) FROM [etl].[JobInstance] AS c
        WHERE c.[TableName] = N'source.Customer' AND c.[Step] IN ('run', 'check') AND c.[JobInstanceId] <= (
            SELECT MAX(j.[JobInstanceId]) FROM [etl].[JobInstance] AS j
            WHERE j.[TableName] = N'source.Customer' AND j.[IsFull] = 1 AND j.[Status] = 'succeeded' AND j.[Step] IN ('run', 'historize')))
    OR [_RejectedId] IN (
        SELECT r.[_RejectedId] FROM [T1].[Customer_Rejected] AS r JOIN [T1].[Customer_Rejected] AS n ON n.[_KeyHash] = r.[_KeyHash]
        WHERE n.[_State] = 'open' AND n.[_JobInstanceId] > r.[_JobInstanceId]));
GO

-- Of the rows that were rejected so far, those stay open that no later delivery has replaced.
UPDATE [T1].[OrderLine_Rejected] SET [_DeliveredBy] = [_JobInstanceId];

UPDATE r
SET [_State] = CASE WHEN d.[State] IN ('pending', 'refused') AND d.[JobInstanceId] = j.[JobInstanceId] THEN 'checked' ELSE 'discarded' END
FROM [T1].[OrderLine_Rejected] AS r
JOIN [etl].[JobInstance] AS j ON j.[JobInstanceId] = r.[_JobInstanceId]
LEFT JOIN [etl].[Delivery] AS d ON d.[TableName] = j.[TableName] AND d.[DeliveryId] = j.[DeliveryId]
WHERE r.[_IsWaiting] = 0 AND (j.[Status] = 'refused' OR d.[State] <> 'processed');

UPDATE r
SET [_State] = 'replaced', [_ClosedBy] = h.[_JobInstanceId]
FROM [T1].[OrderLine_Rejected] AS r
JOIN [T2].[OrderLine] AS h ON h.[_KeyHash] = r.[_KeyHash] AND h.[_ValidTill] IS NULL
WHERE r.[_State] = 'open' AND r.[_IsWaiting] = 0 AND h.[_JobInstanceId] > r.[_JobInstanceId];

-- The last full delivery was checked by the last job that read rows, up to the one that historized it.
UPDATE [T1].[OrderLine_Rejected]
SET [_State] = 'repeated'
WHERE [_State] = 'open' AND [_IsWaiting] = 0 AND (
    [_JobInstanceId] < (
        SELECT MAX(c.[JobInstanceId]) FROM [etl].[JobInstance] AS c
        WHERE c.[TableName] = N'source.OrderLine' AND c.[Step] IN ('run', 'check') AND c.[JobInstanceId] <= (
            SELECT MAX(j.[JobInstanceId]) FROM [etl].[JobInstance] AS j
            WHERE j.[TableName] = N'source.OrderLine' AND j.[IsFull] = 1 AND j.[Status] = 'succeeded' AND j.[Step] IN ('run', 'historize')))
    OR [_RejectedId] IN (
        SELECT r.[_RejectedId] FROM [T1].[OrderLine_Rejected] AS r JOIN [T1].[OrderLine_Rejected] AS n ON n.[_KeyHash] = r.[_KeyHash]
        WHERE n.[_State] = 'open' AND n.[_JobInstanceId] > r.[_JobInstanceId]));
GO

-- Of the rows that were rejected so far, those stay open that no later delivery has replaced.
UPDATE [L1].[Contact_Rejected] SET [_DeliveredBy] = [_JobInstanceId];

UPDATE r
SET [_State] = CASE WHEN d.[State] IN ('pending', 'refused') AND d.[JobInstanceId] = j.[JobInstanceId] THEN 'checked' ELSE 'discarded' END
FROM [L1].[Contact_Rejected] AS r
JOIN [etl].[JobInstance] AS j ON j.[JobInstanceId] = r.[_JobInstanceId]
LEFT JOIN [etl].[Delivery] AS d ON d.[TableName] = j.[TableName] AND d.[DeliveryId] = j.[DeliveryId]
WHERE r.[_IsWaiting] = 0 AND (j.[Status] = 'refused' OR d.[State] <> 'processed');

UPDATE r
SET [_State] = 'replaced', [_ClosedBy] = h.[_JobInstanceId]
FROM [L1].[Contact_Rejected] AS r
JOIN [L2].[Contact] AS h ON h.[_KeyHash] = r.[_KeyHash] AND h.[_ValidTill] IS NULL
WHERE r.[_State] = 'open' AND r.[_IsWaiting] = 0 AND h.[_JobInstanceId] > r.[_JobInstanceId];

-- The last full delivery was checked by the last job that read rows, up to the one that historized it.
UPDATE [L1].[Contact_Rejected]
SET [_State] = 'repeated'
WHERE [_State] = 'open' AND [_IsWaiting] = 0 AND (
    [_JobInstanceId] < (
        SELECT MAX(c.[JobInstanceId]) FROM [etl].[JobInstance] AS c
        WHERE c.[TableName] = N'target.Contact' AND c.[Step] IN ('run', 'check') AND c.[JobInstanceId] <= (
            SELECT MAX(j.[JobInstanceId]) FROM [etl].[JobInstance] AS j
            WHERE j.[TableName] = N'target.Contact' AND j.[IsFull] = 1 AND j.[Status] = 'succeeded' AND j.[Step] IN ('run', 'historize')))
    OR [_RejectedId] IN (
        SELECT r.[_RejectedId] FROM [L1].[Contact_Rejected] AS r JOIN [L1].[Contact_Rejected] AS n ON n.[_KeyHash] = r.[_KeyHash]
        WHERE n.[_State] = 'open' AND n.[_JobInstanceId] > r.[_JobInstanceId]));
GO

-- Of the rows that were rejected so far, those stay open that no later delivery has replaced.
UPDATE [L1].[Sale_Rejected] SET [_DeliveredBy] = [_JobInstanceId];

UPDATE r
SET [_State] = CASE WHEN d.[State] IN ('pending', 'refused') AND d.[JobInstanceId] = j.[JobInstanceId] THEN 'checked' ELSE 'discarded' END
FROM [L1].[Sale_Rejected] AS r
JOIN [etl].[JobInstance] AS j ON j.[JobInstanceId] = r.[_JobInstanceId]
LEFT JOIN [etl].[Delivery] AS d ON d.[TableName] = j.[TableName] AND d.[DeliveryId] = j.[DeliveryId]
WHERE r.[_IsWaiting] = 0 AND (j.[Status] = 'refused' OR d.[State] <> 'processed');

UPDATE r
SET [_State] = 'replaced', [_ClosedBy] = h.[_JobInstanceId]
FROM [L1].[Sale_Rejected] AS r
JOIN [L2].[Sale] AS h ON h.[_KeyHash] = r.[_KeyHash] AND h.[_ValidTill] IS NULL
WHERE r.[_State] = 'open' AND r.[_IsWaiting] = 0 AND h.[_JobInstanceId] > r.[_JobInstanceId];

-- The last full delivery was checked by the last job that read rows, up to the one that historized it.
UPDATE [L1].[Sale_Rejected]
SET [_State] = 'repeated'
WHERE [_State] = 'open' AND [_IsWaiting] = 0 AND (
    [_JobInstanceId] < (
        SELECT MAX(c.[JobInstanceId]) FROM [etl].[JobInstance] AS c
        WHERE c.[TableName] = N'target.Sale' AND c.[Step] IN ('run', 'check') AND c.[JobInstanceId] <= (
            SELECT MAX(j.[JobInstanceId]) FROM [etl].[JobInstance] AS j
            WHERE j.[TableName] = N'target.Sale' AND j.[IsFull] = 1 AND j.[Status] = 'succeeded' AND j.[Step] IN ('run', 'historize')))
    OR [_RejectedId] IN (
        SELECT r.[_RejectedId] FROM [L1].[Sale_Rejected] AS r JOIN [L1].[Sale_Rejected] AS n ON n.[_KeyHash] = r.[_KeyHash]
        WHERE n.[_State] = 'open' AND n.[_JobInstanceId] > r.[_JobInstanceId]));
GO

-- What earlier steps have left in the work tables no longer counts.
UPDATE [etl].[TableState] SET [StagedStep] = 0
WHERE [TableName] IN (
    N'source.Customer',
    N'source.OrderLine',
    N'target.Contact',
    N'target.Sale');
GO
